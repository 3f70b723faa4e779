# Prints the tokens that ask SmolLM2 a question.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: prompt.py QUESTION"""

import sys
from typing import Any

import transformers
from export import NAME


def encode(question: str) -> list[int]:
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(NAME)
    chat = [{"role": "user", "content": question}]
    return list(tokenizer.apply_chat_template(chat, add_generation_prompt=True)["input_ids"])


if __name__ == "__main__":
    print(*encode(sys.argv[1]))
