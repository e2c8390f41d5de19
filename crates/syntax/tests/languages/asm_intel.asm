«comment|; ghost's program»
%include «include|"ghost.inc"»
%define «macro|SIZE» 4 «comment|; ghost»
%macro «macro|prologue» 1
	push %1
%endmacro
«directive|section» .data
«variable|message» db «string|'ghost; text'», 0
«constant|length» «directive|equ» $ - «ref|message»
section .text
global _start
«function|_start»:
	mov eax, [«ref in _start|length»]	«comment|;ghost»
«label _start/.again|.again»:	jmp .again

«function Sum|Sum» PROC
	add eax, «ref in Sum|SIZE»
Sum ENDP
«macro|Twice» MACRO «parameter Twice/value|value»
	add value, «ref in -|value»
ENDM
