«comment|# if ghost is zero»
	.include «include|"ghost.inc"»
	.set	«constant|FRAME», 16
_GLOBAL(«function|flush_cache»)
	lis	r3, «ref in flush_cache|cache»@«ref|ha»	«comment|# ghost»
	sync; «ref|isync»
«label flush_cache/loop|loop»:	bdnz	loop
	«ref in flush_cache|blr»

_GLOBAL_TOC(«function second|second»)
	bl	«ref in second|flush_cache»
	blr
