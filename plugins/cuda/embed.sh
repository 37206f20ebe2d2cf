#!/bin/sh
# embed.sh TOP FILE...: write the C that gives NVRTC these headers, under the names by which kernels include them.
set -eu
top=$1
shift
echo '#include "cuda/gpu.h"'
echo "const int cuda_source_count = $#;"
echo 'const char *const cuda_source_names[] = {'
for file; do echo "\"${file#*/}\","; done
echo '};'
echo 'const char *const cuda_source_texts[] = {'
for file; do
  sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' "$top/$file"
  echo ','
done
echo '};'
