"""Runs a program for each row of the table of workarounds, with the row and without."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[2]
SCRATCH = sys.argv[1]
M55, M4, V1, V2, A76 = (
    f"--mcpu={cpu}"
    for cpu in ("cortex-m55", "apple-m4", "neoverse-v1", "neoverse-v2", "cortex-a76")
)
EXACT = "--strict-fp --data=fine,extreme --tolerance=0"
MATMUL, SMALL = "../../examples/matmul.mlir", "Workarounds/Inputs/small.mlir"
MASKED, GATHERS = "Fuzz/masked-accesses.mlir", "Workarounds/gather-counters.mlir"
LETP = "Workarounds/letp-reload.mlir"


def run(command, name):
    command = command.replace("SKIP", f"--skip-workarounds={name}")
    return subprocess.run(
        ["bash", "-c", f"export LLVM_DISABLE_SYMBOLIZATION=1; ulimit -c 0; {command}"],
        cwd=TESTS,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def fails(file, flags, symptom, through=""):
    """The program is right with the workaround, and shows `symptom` without it."""
    command = f"armature run {file} {flags} SKIP"
    if through:
        compiled = f"armature compile {file} {flags.split()[0]} SKIP --emit=llvm -o -"
        command = f"{compiled} | {through} -filetype=obj | armature run {file} {flags} --object=-"
    return lambda name: (
        run(command, "").returncode == 0 and re.search(symptom, run(command, name).stdout)
    )


def grows(command, measure):
    return lambda name: measure(run(command, name).stdout) > measure(run(command, "").stdout)


def has_more(pattern, file, flags, through="cat"):
    """Without the workaround, the output matches `pattern` more often."""
    command = f"armature compile {file} {flags} SKIP -o - | {through}"
    return grows(command, lambda text: len(re.findall(pattern, text)))


def is_slower(file, flags, column=0):
    """It executes more instructions, or with a `column` of -1 takes more modelled cycles."""

    def measure(text):
        totals = re.findall(r"(?m)^ +total +(.*)", text)
        return sum(int(total.split()[column].replace(",", "")) for total in totals)

    return grows(f"armature run {file} {flags} --profile SKIP", measure)


def changes(file, flags):
    """No quick program shows the fault, so this shows only that the workaround acts."""
    command = f"armature compile {file} {flags} SKIP -o -"

    def check(name):
        results = run(command, name), run(command, "")
        return not any(r.returncode for r in results) and results[0].stdout != results[1].stdout

    return check


WRONG, REFUSED, CRASH = "FAIL|crashed", "LLVM cannot compile", "FAIL|crashed|Stack dump"
CHECKS = {
    "avoidMVEFloats": fails("MVE/strict-vectors.mlir", f"{M55} --check {EXACT}", WRONG),
    "keepNarrowFloatsScalar": has_more("x (bfloat|i16)>", SMALL, f"{M55} --emit=llvm"),
    "bypassFullMasks": is_slower("Loops/full-masks.mlir", f"{A76} --sizes=N=400"),
    "rotateCrowdedLoops": changes(SCRATCH, f"{M55} --emit=llvm"),
    "skipCrowdedLoops": changes(SCRATCH, f"{M55} --emit=llvm"),
    "pinMaskedLoads": fails(MASKED, f"{V2} --check --sizes=2 --entry=load_before_store", WRONG),
    "expandMaskedAccesses": fails("SME/wide-masks.mlir", f"{M4} --check --sizes=0..17", WRONG),
    "loopOverLongVectors": has_more(
        "load <3[02]0 x", "Upstream/long-vectors.mlir", f"{V2} --emit=llvm"
    ),
    "hideZeroTies": fails("Workarounds/zero-ties.mlir", f"{A76} --check {EXACT}", WRONG),
    "fixMVEFloats": fails("Workarounds/scaled-conversion.mlir", f"{M55} --check", WRONG),
    "scheduleMVELoops": is_slower(MATMUL, f"{M55} --sizes=32", column=-1),
    "expandFloatIntrinsics": fails(SMALL, f"{M55} --check --entry=maximum", REFUSED),
    "avoidMissingRoutines": fails(
        "Workarounds/narrow-arithmetic.mlir",
        f"{M55} --mattr=-vfp2sp --check {EXACT} --entry=c23",
        "nothing defines",
    ),
    "splitWideSelects": fails(
        "Fuzz/f64-minimum-on-mve.mlir", f"{M55} --check --sizes=N=3 {EXACT}", REFUSED
    ),
    "unfoldPredicates": fails("SVE/constant-predicates.mlir", f"{M4} --check", REFUSED),
    "hideLowBitOfVScale": fails(
        "SVE/low-bit-of-vscale.mlir", f"{V2} --check --vector-bits=256 --sizes=5", WRONG
    ),
    "hideShortFractionProducts": fails("Fuzz/two-fractions.mlir", f"{A76} --check", WRONG),
    "hideSummedMasks": fails("Workarounds/mask-sums.mlir", f"{V2} --check", WRONG),
    "sumBytesInWords": fails("Workarounds/byte-sums.mlir", f"{V1} --check --sizes=N=700", WRONG),
    "hideRotations": fails("SME/llvm-faults.mlir", f"{M4} --self-check --entry=rotation", WRONG),
    "convertThroughFloat": fails("Workarounds/counter-to-bf16.mlir", f"{M4} --check", "fcvtxn"),
    "splitMaskCasts": fails("SME/wide-masks.mlir", f"{M4} --check --sizes=0..17", WRONG),
    "switchModeFirst": fails(
        "Workarounds/early-constants.mlir", f"{M4} --check", "outside streaming mode"
    ),
    "sinkAddresses": is_slower(MATMUL, f"{M4} --sizes=128"),
    "markVariantConventions": has_more(
        r"DEFAULT +UND shares", "../Object/variant-symbols.mlir", M4, "llvm-readelf -s -"
    ),
    "moveNarrowFloatsAsBits": fails(MASKED, f"{M55} --check --sizes=2 --entry=halves", CRASH),
    # Only newer versions of QEMU fault on this access, which is not from the stack.
    "alignInterleaving": has_more(
        r"adds\t(r\d), #1\n(?:.*\n){1,5}\tvld20.8.*\[\1\]",
        "Workarounds/interleaving.mlir",
        f"{M55} --emit=asm",
    ),
    "hideGatherCounters": fails(GATHERS, f"{M55} --check --sizes=N=7", CRASH),
    "selectPassthrus": fails(MASKED, f"{V2} --check --sizes=2 --entry=scalable_passthru", WRONG),
    "keepMaskedLoadsPinned": fails(MASKED, f"{V1} --check --sizes=2", WRONG, "opt -O2 | llc"),
    "hideGatherBases": changes(SMALL, f"{M55} --emit=llvm"),
    "forbidNewVectorsAndCalls": has_more("memset", SMALL, f"{M55} --emit=llvm", "opt -O2 -S"),
    "forbidTailPredication": fails(LETP, f"{M55} --check --sizes=N=11", WRONG, "llc"),
    "foldMultiVectorOffsets": is_slower(MATMUL, f"{M4} --sizes=128"),
    "revealOpaque": is_slower(MATMUL, f"{M4} --sizes=128"),
    "overlapPipes": is_slower("Math/tosa-rescale.mlir", M55, column=-1),
    "checkHardwareLoops": fails(LETP, f"{M55} --check --sizes=N=11", WRONG),
}

refusal = run(f"armature compile {SMALL} {M55} SKIP -o -", "none").stdout
table = re.search("error: there is no workaround 'none'; these are: (.*)", refusal)[1].split(", ")
assert table == list(CHECKS), set(table) ^ set(CHECKS)
manual = (TESTS / "../../docs/workarounds.md").read_text()
assert table == re.findall(r"(?m)^\| `(\w+)` \|", manual), "the manual's table differs"

crowded = subprocess.check_output([sys.executable, TESTS / "../Object/Inputs/crowded_loops.py"])
Path(SCRATCH).write_bytes(crowded)
names = sys.argv[2:] or table
sys.exit("\n".join(f"{n} made no difference" for n in names if not CHECKS[n](n)) or None)
