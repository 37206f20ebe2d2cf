# For the scripts that run on PoCL alone. The caller has the folder $scratch, and the command in $lattiq.
# shellcheck disable=SC2154
mkdir -m 700 "$scratch/vendors" "$scratch/kernels"
cp /etc/OpenCL/vendors/pocl*.icd "$scratch/vendors" 2>/dev/null || { echo "SKIP: there is no PoCL; install pocl-opencl-icd"; exit 77; }
export OCL_ICD_VENDORS=$scratch/vendors LATTIQ_CACHE=$scratch/kernels POCL_CACHE_DIR=$scratch/pocl
# PoCL would compile each kernel a second time, for the size of its groups.
export POCL_WORK_GROUP_SPECIALIZATION=0 POCL_MAX_PTHREAD_COUNT=1 CUDA_VISIBLE_DEVICES=
unset LATTIQ_BACKEND LATTIQ_DEVICE

# Makes $scratch/disguise.so, for LD_PRELOAD.
build_disguise() {
  local flags
  read -ra flags < <(pkg-config --cflags --libs OpenCL)
  cc -D_GNU_SOURCE -shared -fPIC -o "$scratch/disguise.so" "$tests/opencl/disguise.c" -Wl,--no-as-needed "${flags[@]}" -ldl
}
