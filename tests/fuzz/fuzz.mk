# The fuzzer, from the top of the tree. It takes config.h from a configured build, and the core and the command from
# their sources, with clang's instrumentation. The kernels and the cpu plugin are that build's own.
BUILD ?= build
OUT = $(BUILD)/fuzz
CLANG ?= clang
PACKAGES = glib-2.0 json-glib-1.0 zlib lapacke
FLAGS = -std=c11 -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
INCLUDES := -D_GNU_SOURCE -I. -Iinclude -Iplugins -include $(BUILD)/config.h $(shell pkg-config --cflags $(PACKAGES))

harnesses = $(wildcard tests/fuzz/*.c)
# cli/archive/absent.c stands in for the two files that need HDF5.
library = $(filter-out cli/main.c cli/archive/read.c cli/archive/write.c,$(shell find core cli -name '*.c'))
objects = $(patsubst %.c,$(OUT)/objects/%.o,$(1))

$(OUT)/fuzzer: $(call objects,$(harnesses)) $(OUT)/library.a
	$(CLANG) $(FLAGS) -fsanitize=fuzzer -o $@ $^ \
	  -Wl,--start-group $(wildcard $(BUILD)/kernels/.libs/lib*.a) -Wl,--end-group $(shell pkg-config --libs $(PACKAGES)) -ldl -lm

# An archive, so that only what the harnesses reach is linked.
$(OUT)/library.a: $(call objects,$(library))
	rm -f $@ && ar qcs $@ $^

$(OUT)/objects/%.o: %.c
	mkdir -p $(@D)
	$(CLANG) $(FLAGS) -fsanitize=fuzzer-no-link $(INCLUDES) -MMD -MP -c -o $@ $<

-include $(patsubst %.o,%.d,$(call objects,$(harnesses) $(library)))
