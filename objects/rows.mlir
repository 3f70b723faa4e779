func.func @main(%x: tensor<?x12xi8>) -> tensor<?x12xi8> {
  %y = arith.muli %x, %x : tensor<?x12xi8>
  return %y : tensor<?x12xi8>
}
