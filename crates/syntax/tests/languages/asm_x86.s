	.text
	.globl	main
	.type	main, @«ref|function»
«function|main»:                                   «comment|# @ghost»
	.cfi_startproc
	movl	$«ref in main|limit», %eax	«comment|## ghost»
	lock; «ref|incl»	(%rdi)
	callq	«ref|puts»@«ref|PLT»
«label main/.LBB0_1|.LBB0_1»:
	retq
«label main/.Lfunc_end0|.Lfunc_end0»:
	.size	main, .Lfunc_end0-main
	.quad	«ref in -|main»

	.globl	first
«function|first»:
	jmp	«ref in first|late»
«function late|late»:
	«ref in late|ret»
	.type	late, @function
	.type	limit, @object
«variable limit|limit»:
	.long	«number|4»
	.comm	«variable|buffer», 64
SYM_DATA(«variable|flags», .long 0)
