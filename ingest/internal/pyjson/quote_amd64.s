//go:build !purego

#include "textflag.h"

// func findQuoteAVX2(p *byte, n int) int
TEXT ·findQuoteAVX2(SB), NOSPLIT, $0-24
	MOVQ         p+0(FP), SI
	MOVQ         n+8(FP), CX
	MOVL         $0x22, AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0       // quotes
	MOVL         $0x5c, AX
	VMOVD        AX, X1
	VPBROADCASTB X1, Y1       // backslashes
	XORQ         AX, AX

loop:
	VPCMPEQB  (SI)(AX*1), Y0, Y2
	VPCMPEQB  -1(SI)(AX*1), Y1, Y3
	VPCMPEQB  -2(SI)(AX*1), Y1, Y4
	VPANDN    Y3, Y4, Y3           // after exactly one backslash
	VPANDN    Y2, Y3, Y2           // a quote, and not that
	VPMOVMSKB Y2, DX
	TESTL     DX, DX
	JNZ       found
	ADDQ      $32, AX
	CMPQ      AX, CX
	JB        loop
	JMP       done

found:
	BSFL DX, DX
	ADDQ DX, AX

done:
	VZEROUPPER
	MOVQ AX, ret+16(FP)
	RET
