# A script that writes OUTPUT, a C++ file in which the function NAME returns the
# bytes of INPUT.

file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE ${OUTPUT} "#include <string_view>
namespace armature::run::embedded {
std::string_view ${NAME}() {
  using namespace std::string_view_literals;
  return \"${bytes}\"sv;
}
}
")
