«comment|/* ghost: */»
#include «include|<linux/ghost.h>»
«directive|#define» «macro SAVE|SAVE»(r) str r, [sp, #«ref|OFFSET»]; \
	mov r, # «ref|ZERO» «comment|// ghost»
«comment|@ ghost's comment»
	«directive|.equ»	«constant|PAGE», «number|0x1000»
«constant|LIMIT» = PAGE * 2
«constant|count» .req r4

	.macro	«macro|copy», «parameter copy/to|to», \
		«parameter|from»=r1 «parameter|size»:req
.Lcopy\@:
\to\()_end:
	ldr	\to, [\from, #«ref|STRIDE»]
	.endm

ENTRY(«function|memset»)
	mov	r0, #«ref in memset|FILL»		«comment|@ ghost»
	cmp	r1, #'"'		«comment|@ghost»
1:	subs	r2, r2, # «ref|STEP»; «label memset/again|again»: bne «ref in memset|again»
«label memset/.Ldone|.Ldone»:	ret	lr
ENDPROC(memset)
«ref in -|EXPORT_SYMBOL»(memset)

«function helper|helper»:
	b	«ref in helper|memset»
ENDPROC(helper)

SYM_FUNC_START_LOCAL(«function|__enable_mmu»)
	adrp	x0, :lo12:«ref in __enable_mmu|table»	«comment|// ghost»
SYM_INNER_LABEL(«label __enable_mmu/mmu_on|mmu_on», SYM_L_GLOBAL)
	ret
SYM_FUNC_END(__enable_mmu)
SYM_FUNC_ALIAS(«function enable|enable», __enable_mmu)

	.thumb_func
«function|reset»:	bl	«ref in reset|main»
	.section .rodata
«variable table|table»:	.asciz	«string|"ghost \" @ ; #"»
	.word	«ref in -|reset»
