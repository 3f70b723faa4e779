// The files in Guest/, compiled when Armature is built.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_EMBEDDED_H
#define ARMATURE_RUN_EMBEDDED_H

#include <string_view>

namespace armature::run::embedded {

std::string_view getAArch64Server();
std::string_view getCortexMServer();
std::string_view getCortexMLinkerScript();
std::string_view getHostServer();
std::string_view getQemuPlugin();
std::string_view getSMESupport();

} // namespace armature::run::embedded

#endif // ARMATURE_RUN_EMBEDDED_H
