func.func private @count_errors() -> i32
func.func @check() -> i32 {
  %errors = func.call @count_errors() : () -> i32
  return %errors : i32
}
