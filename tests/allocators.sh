#!/usr/bin/env bash
# GLib's allocators abort the process when memory runs out, so the library may not call them: see core/memory.h.
# Run in the build tree.
set -euo pipefail

# These handle text of a bounded size, after a check for headroom. A name stands for NAME.c, or for a whole folder.
with_headroom=(
  core/config
  core/check
  plugins/cuda/cache
  plugins/cuda/jit
  plugins/cuda/tune
)

# What allocates nothing, or else may fail.
harmless='^g_(free|try_malloc|try_malloc0_n|ascii_(formatd|strn?casecmp|strto(d|ll|ull)|table)|v?snprintf|strlc(py|at)'
harmless+='|str(cmp0|chomp|chug|delimit|rstr|_has_prefix|_has_suffix|v_contains)|getenv|get_monotonic_time|usleep'
harmless+='|mkstemp_full|utf8_validate'
harmless+='|mutex_(un)?lock|unlink|file_test|path_is_absolute|utf8_(skip|get_char|find_prev_char)|unichar_isspace)$'

checked=0 failed=0
while read -r object; do
  source=$(sed -E 's,\.libs/,,; s,/[a-z0-9_]+_la-,/,; s,\.o$,,' <<<"$object")
  for allowed in "${with_headroom[@]}"; do [[ $source/ != "$allowed"/* ]] || continue 2; done
  checked=$((checked + 1))
  aborting=$(nm --undefined-only "$object" | awk -v harmless="$harmless" '$2 ~ /^g_/ && $2 !~ harmless { printf " %s", $2 }')
  [ -z "$aborting" ] || { echo "$source.c calls$aborting"; failed=$((failed + 1)); }
done < <(find core plugins -path '*/.libs/*.o')
echo "$failed of $checked object files call an allocator that can abort"
[ $checked -gt 0 ] && [ $failed -eq 0 ]
