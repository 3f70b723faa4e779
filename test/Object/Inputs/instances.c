// Calls the entries of instances.mlir on two states, and on the built-in one.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -include test/Object/Inputs/lint/instances.h

#include <assert.h>
#include <string.h>

extern int32_t calls;

int main(void) {
  // The last one shows a write past the end.
  static _Alignas(
      ARMATURE_ADD_STATE_ALIGNMENT) char states[3][ARMATURE_ADD_STATE_BYTES];
  static _Alignas(ARMATURE_WORKSPACE_ALIGNMENT) char workspace[1024];
  const int32_t x[8] = {10, 10, 10, 10, 10, 10, 10, 10};
  int32_t y[8], n;
  memset(states, 0x55, sizeof states);
  armature_add_reset_state(states[0]);
  armature_total_reset_state(states[1]);

  for (int i = 1; i <= 3; ++i) {
    assert(!armature_add_with_state(x, y, &n, NULL, states[0]));
    assert(n == i && y[7] == 8 + 10 * i);
  }
  assert(!armature_add_with_state(x, y, &n, workspace, states[1]));
  assert(n == 1 && y[7] == 18 && calls == 0);
  assert(!armature_total_with_state(x, 2, &n, NULL, states[0]) && n == 231);
  assert(!armature_total_sized_with_state(x, 2, &n, workspace, sizeof workspace,
                                          states[1]));
  assert(n == 211);

  assert(count() == 1 && !armature_add(x, y, &n, NULL));
  assert(n == 2 && y[0] == 11 && calls == 2);
  armature_add_reset();
  assert(calls == 0 && !armature_total(x, 0, &n, NULL) && n == 1);
  assert(!armature_total_with_state(x, 0, &n, NULL, states[0]) && n == 31);
  armature_add_reset_state(states[0]);
  assert(!armature_total_with_state(x, 0, &n, NULL, states[0]) && n == 1);
  assert(states[2][0] == 0x55);
  return 0;
}
