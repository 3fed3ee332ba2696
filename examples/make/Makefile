# Builds a code object of each kernel, and checks it with its launch file.
CHIP ?= gfx1100
KERNELS := collatz
vpath %.ll ..
vpath %.launch.json ..

.PHONY: all check
all: $(KERNELS:%=$(CHIP)/%.hsaco)

# This replaces two steps:
#   llc -mcpu=$(CHIP) -filetype=obj $< -o $*.o
#   ld.lld -shared $*.o -o $@
$(CHIP)/%.hsaco: %.ll
	mkdir -p $(@D)
	wavec -mcpu=$(CHIP) -filetype=hsaco $< -o $@

check: $(KERNELS:%=check-%)

check-%: $(CHIP)/%.hsaco %.launch.json
	wavec run $< --launch $(word 2,$^)
