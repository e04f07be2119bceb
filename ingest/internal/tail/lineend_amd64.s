//go:build !purego

#include "textflag.h"

// func findBreakAVX2(p *byte, n int) int
//
// A byte is a newline or NUL if the lesser of itself and its difference in bits from a newline is zero.
TEXT ·findBreakAVX2(SB), NOSPLIT, $0-24
	MOVQ         p+0(FP), SI
	MOVQ         n+8(FP), CX
	MOVL         $0x0a, AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0
	VPXOR        Y1, Y1, Y1
	XORQ         AX, AX

loop:
	VMOVDQU   (SI)(AX*1), Y2
	VMOVDQU   32(SI)(AX*1), Y3
	VPXOR     Y0, Y2, Y4
	VPXOR     Y0, Y3, Y5
	VPMINUB   Y4, Y2, Y2
	VPMINUB   Y5, Y3, Y3
	VPMINUB   Y2, Y3, Y4
	VPCMPEQB  Y1, Y4, Y4
	VPMOVMSKB Y4, DX
	TESTL     DX, DX
	JNZ       found
	ADDQ      $64, AX
	CMPQ      AX, CX
	JB        loop
	JMP       done

found:
	// DX has the hits of both halves, and counts only if the first has none.
	VPCMPEQB  Y1, Y2, Y2
	VPMOVMSKB Y2, BX
	SHLQ      $32, DX
	ORQ       BX, DX
	BSFQ      DX, DX
	ADDQ      DX, AX

done:
	VZEROUPPER
	MOVQ AX, ret+16(FP)
	RET
