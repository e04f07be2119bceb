//go:build !purego

#include "textflag.h"

// func findLikeAVX2(text *byte, n int, word *byte, middle, last int) int
TEXT ·findLikeAVX2(SB), NOSPLIT, $0-48
	MOVQ text+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ word+16(FP), DI
	MOVQ middle+24(FP), R8
	MOVQ last+32(FP), R9

	// Y0 is the case bit, and Y1 to Y3 are the word's three bytes with it set.
	MOVQ         $0x20, AX
	VMOVQ        AX, X0
	VPBROADCASTB X0, Y0
	VPBROADCASTB (DI), Y1
	VPBROADCASTB (DI)(R8*1), Y2
	VPBROADCASTB (DI)(R9*1), Y3
	VPOR         Y0, Y1, Y1
	VPOR         Y0, Y2, Y2
	VPOR         Y0, Y3, Y3
	ADDQ         SI, R8
	ADDQ         SI, R9
	XORQ         AX, AX

block:
	VPOR      (SI)(AX*1), Y0, Y4
	VPOR      (R8)(AX*1), Y0, Y5
	VPOR      (R9)(AX*1), Y0, Y6
	VPCMPEQB  Y1, Y4, Y4
	VPCMPEQB  Y2, Y5, Y5
	VPCMPEQB  Y3, Y6, Y6
	VPAND     Y4, Y5, Y5
	VPAND     Y5, Y6, Y6
	VPMOVMSKB Y6, DX
	TESTL     DX, DX
	JNZ       found
	ADDQ      $32, AX
	CMPQ      AX, CX
	JB        block
	JMP       done

found:
	BSFL DX, DX
	ADDQ DX, AX

done:
	VZEROUPPER
	MOVQ AX, ret+40(FP)
	RET
