include «include|ghost/ghost.mk»
«variable|CFLAGS» := -O2 \
  OTHER=1 # ghost
CFLAGS += -DNAME=\"«ref|till»\" \# «ref|kept»
obj-$(«ref|CONFIG_TILL») += till.o
«directive|ifeq» ($(A),b:c)
	«variable|MODE» ?= fast
endif
define «macro|announce»
inner: $(1)
endef
.PHONY: all
«target|all» «target till.o|till.o»: $(OBJECTS:.c=.o)
	LOCAL=1 echo "ghost $(«ref|CFLAGS») $$«ref|HOME»" 'ghost' $$# «ref|after»
	echo it's: «ref|fine»
%.o $(OUT)/x.o: %.c
«target|clean»::
