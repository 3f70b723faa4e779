// Continues a prompt, always with the likeliest token.
// Usage: generate MOST_NEW_TOKENS TOKEN...
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -Itest/Integration/Models/Inputs/lint

#include "model.h"
#include "vocabulary.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  Chunk = ARMATURE_PREFILL_INPUT0_ELEMENTS,
  Tokens = ARMATURE_DECODE_OUTPUT1_ELEMENTS
};

static _Alignas(ARMATURE_WORKSPACE_ALIGNMENT) union {
  char prefill[ARMATURE_PREFILL_WORKSPACE_BYTES];
  char decode[ARMATURE_DECODE_WORKSPACE_BYTES];
} workspace;
static uint16_t cache[ARMATURE_DECODE_INPUT2_ELEMENTS];
static int64_t text[Context];
static float logits[Tokens];

static int64_t findLikeliest(void) {
  int64_t best = 0;
  for (int64_t token = 1; token < Tokens; ++token)
    if (logits[token] > logits[best])
      best = token;
  return best;
}

int main(int argc, char **argv) {
  int64_t length = argc - 2;
  if (length < 1 || length > Context) {
    fprintf(stderr,
            "usage: %s MOST_NEW_TOKENS TOKEN..., with up to %d tokens\n",
            argv[0], Context);
    return 2;
  }
  for (int64_t i = 0; i < length; ++i)
    text[i] = strtol(argv[i + 2], NULL, 10);

  // The last chunk runs past the prompt. Decoding overwrites those rows of the
  // cache before it reads them.
  for (int64_t start = 0; start < length - 1; start += Chunk)
    if (armature_prefill(&text[start], &start, cache, &workspace))
      return 1;

  int64_t end = length + strtol(argv[1], NULL, 10);
  for (int64_t at = length - 1; at + 1 < end && at + 1 < Context; ++at) {
    if (armature_decode(&text[at], &at, cache, logits, &workspace))
      return 1;
    text[at + 1] = findLikeliest();
    if (text[at + 1] == EndOfText)
      break;
    fputs(vocabulary[text[at + 1]], stdout);
    fflush(stdout);
  }
  putchar('\n');
  return 0;
}
