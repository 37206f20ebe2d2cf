# shellcheck shell=bash
# Bash completion for lattiq. The subcommands, the options and their values are all read from --help.

# Prints each entry of a help text on one line.
_lattiq_entries() {
  COLUMNS=10000 "$@" --help 2>/dev/null | awk '/^  [^ ]/ { printf "\n" } /^  / { $1 = $1; printf "%s ", $0 } END { print "" }'
}

# An option has choices if its help starts like "a, b (default) or c". "a file" or "any name" is not one of them.
_lattiq_choices() {
  sed -nE -e 's/ \([^)]*\)//g' -e 's/,? or (a|an|any) .*/./' -e 's/ or /, /' \
    -e "s/^$1 [^ ]+ (([a-z0-9-]+, )+[a-z0-9-]+)[.,;:].*/\1/p" | tr -d ,
}

_lattiq() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} program=${COMP_WORDS[0]} candidates=
  # Bash splits --name=value into three words.
  if [ "$word" = = ]; then word=; elif [ "$option" = = ]; then option=${COMP_WORDS[COMP_CWORD - 2]}; fi

  if [ "$COMP_CWORD" -eq 1 ]; then
    candidates="$(_lattiq_entries "$program" | cut -d ' ' -f 1) --help --version"
  elif [[ $word == -* ]]; then
    candidates=$(_lattiq_entries "$program" "${COMP_WORDS[1]}" | grep -oE '^--[^ ]+')
  elif [[ $option =~ ^--[a-z0-9-]+$ ]]; then
    candidates=$(_lattiq_entries "$program" "${COMP_WORDS[1]}" | _lattiq_choices "$option")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$candidates" -- "$word")
}

complete -o default -F _lattiq lattiq
