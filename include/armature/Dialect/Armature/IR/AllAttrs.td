// Every attribute of the dialect, whose one parser must know them all. Each file
// has its own header, so that few sources depend on it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

include "armature/Dialect/Armature/IR/ArmatureAttrs.td"
include "armature/Dialect/Armature/IR/ScheduleAttr.td"
