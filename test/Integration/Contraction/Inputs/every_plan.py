"""Prints a copy of each function for each plan of the kernels that match a pattern.

usage: every_plan.py PATTERN FLAG... < functions.mlir
"""

import re
import subprocess
import sys

# The name of a product, convolution or pooling, up to the place of its attributes.
OP = re.compile(
    r"(linalg\.(?:depthwise|conv|pooling|matmul|generic(?=[^}]*reduction))\w*"
    r"|tosa\.(?:depthwise_conv2d|\w+_pool2d)[^{]*)\s*(\{|(?= ins))"
)


def force(function: str, request: str) -> str:
    def add(op: re.Match[str]) -> str:
        return f"{op[1]} {{armature.kernel = {request}" + (", " if op[2] else "}")

    return OP.sub(add, function, count=1)


def main(pattern: str, *flags: str) -> None:
    for function in re.findall(r"(?ms)^func\.func .*?^}$", sys.stdin.read()):
        # No kernel has this name, and the error lists the plans that there are.
        command = ["armature", "compile", "-", *flags, "-o", "/dev/null"]
        listed = subprocess.run(
            command, input=force(function, '"?"'), capture_output=True, text=True, check=False
        )
        plans = re.findall(f'#armature.plan<kernel = "(?:{pattern})".*>', listed.stderr)
        for number, plan in enumerate(plan for plan in plans if "separate" not in plan):
            print(re.sub(r"@\w+", rf"\g<0>_{number}", force(function, plan), count=1))


if __name__ == "__main__":
    main(*sys.argv[1:])
