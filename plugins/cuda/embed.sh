#!/bin/sh
# embed.sh TOP FILE...: write the C that gives NVRTC these headers, under the names by which kernels include them.
# Those of kernels/site/ name each other without their folder, which is put in.
set -eu
top=$1
shift
echo '#include "cuda/gpu.h"'
echo "const int cuda_source_count = $#;"
echo 'const char *const cuda_source_names[] = {'
for file; do echo "\"$file\"," | sed -e 's,^"plugins/,",' -e 's,^"include/,",'; done
echo '};'
echo 'const char *const cuda_source_texts[] = {'
for file; do
  sed -e 's,^#include "\([a-z0-9_]*\.h"\),#include "kernels/site/\1,' -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' "$top/$file"
  echo ','
done
echo '};'
