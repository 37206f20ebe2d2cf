/* What follows every kernel. Each address comes as a buffer, and as an offset in its word of the arguments. */
typedef struct lq_words {
  ulong word[LQ_ARGUMENT_WORDS];
} lq_words;

#define LQ_BUFFER(n) , __global char *buffer##n
#define LQ_JOIN(n) all.address[n] = buffer##n + words.word[n];

__kernel __attribute__((reqd_work_group_size(LQ_GROUP, 1, 1))) void
lq_entry(const lq_words words, LQ_CONSTANT int *constants LQ_ADDRESSES(LQ_BUFFER)) {
  union {
    lq_words words;
    lq_arguments arguments;
    __global char *address[LQ_ARGUMENT_WORDS];
  } all;
  all.words = words;
  LQ_ADDRESSES(LQ_JOIN)
  lq_thread(&all.arguments, constants, get_group_id(0), get_local_id(0));
}
