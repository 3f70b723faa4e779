# RUN: %{pytest} %s
"""Building and editing IR from Python, and misusing it."""

import contextlib
import gc
import importlib
import inspect
import threading

import armature
import numpy as np
import pytest
from armature import ir
from armature.dialects import arith, func, linalg, memref, scf, sve, tensor, vector
from armature.passmanager import PassManager

SOURCE = """
func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %unused = arith.muli %x, %x : i32
  %y = arith.addi %x, %zero : i32
  return %y : i32
}
"""


@pytest.fixture(autouse=True)
def context():
    with ir.Context() as context:
        yield context


def parse():
    module = ir.Module.parse(SOURCE)
    function = module.body.operations[0].opview
    return module, function, function.entry_block.operations


def test_walking_and_editing():
    module, function, (zero, unused, add, _) = parse()
    names = []
    module.operation.walk(lambda op: names.append(op.name), ir.WalkOrder.PRE_ORDER)
    assert names[:3] == ["builtin.module", "func.func", "arith.constant"]
    assert add.opview.rhs == zero.result
    assert zero.attributes["value"].value == 0
    assert zero.result.type == ir.IntegerType.get_signless(32)

    add.result.replace_all_uses_with(unused.result)
    module.operation.walk(lambda op: op.erase() if op == add else None)
    unused.move_before(zero)
    assert [op.name for op in function.entry_block] == [
        "arith.muli",
        "arith.constant",
        "func.return",
    ]
    assert str(ir.Module.parse(module.operation.get_bytecode())) == str(module)


def test_pipelines():
    module, _, _ = parse()
    manager = PassManager.parse("builtin.module(canonicalize)")
    manager.run(module.operation)
    assert "arith" not in str(module)
    manager.add("armature-set-target{cpu=cortex-m55},armature-pipeline")
    manager.run(module)
    assert "llvm.func @f" in str(module)
    with pytest.raises(ValueError, match="no-such-pass"):
        manager.add("cse,no-such-pass")


def test_linalg_and_structured_control_flow():
    f32, i1 = ir.F32Type.get(), ir.IntegerType.get_signless(1)
    square = ir.RankedTensorType.get([3, 3], f32)
    weights = np.arange(9, dtype=np.float32).reshape(3, 3)
    module = ir.Module.create()
    with ir.InsertionPoint(module.body):

        @func.FuncOp.from_py_func(square, i1)
        def layer(x, flip):
            zeros = linalg.fill(arith.constant(f32, 0), outs=[tensor.empty(square)])
            product = linalg.matmul(x, arith.constant(square, weights), outs=[zeros])
            same = "(i, j) -> (i, j)"
            generic = linalg.GenericOp([product], [zeros], [same, same], ["parallel"] * 2)
            with ir.InsertionPoint(generic.body):
                linalg.yield_([arith.negf(generic.body.arguments[0], fastmath="nnan")])
            choice = scf.IfOp(flip, [square])
            with ir.InsertionPoint(choice.then_block):
                scf.yield_([linalg.transpose(generic, outs=[zeros], permutation=[1, 0])])
            with ir.InsertionPoint(choice.else_block):
                scf.yield_([linalg.elementwise(x, x, outs=[zeros], kind="add")])
            return choice

    program = armature.compile(module, "neoverse-v2")
    x = weights[::-1]
    np.testing.assert_array_equal(program.run("layer", x, True), -(x @ weights).T)
    np.testing.assert_array_equal(program.run("layer", x, False), x + x)


def test_errors_point_at_the_line_of_python():
    module = ir.Module.create()
    with ir.InsertionPoint(module.body):
        one = arith.constant(ir.IndexType.get(), 1)
        with pytest.raises(ir.MLIRError, match="operand #0 must be memref") as raised:
            memref.load(one, [])
        assert raised.value.error_diagnostics[0].file == __file__
        with pytest.raises(ValueError, match="not one of"):
            arith.cmpi("less", one, one)
        with ir.Location.file("kernel.py", 7, 3):
            vector.broadcast(ir.VectorType.get([4], ir.F32Type.get()), one)
    with pytest.raises(ir.MLIRError, match=r"kernel.py:7:3: error: 'vector.broadcast'"):
        module.operation.verify()
    assert '"vector.broadcast"' in str(module)
    with pytest.raises(ir.MLIRError, match="positive constant sizes"):
        ir.VectorType.get([-1], ir.F32Type.get())
    with pytest.raises(ir.MLIRError, match="out of range"):
        ir.IntegerAttr.get(ir.IntegerType.get_signless(8), 999)


def test_stale_objects_raise():
    module, function, (zero, unused, add, _) = parse()
    with pytest.raises(ValueError, match="in use"):
        zero.erase()
    result, point = unused.result, ir.InsertionPoint(unused)
    unused.erase()
    for use in (unused.erase, lambda: result.type, lambda: arith.addi(zero, zero, ip=point)):
        with pytest.raises(RuntimeError, match="erased"):
            use()

    argument, body = function.arguments[0], function.entry_block
    PassManager("func.func").run(function)
    for use in (lambda: str(add), lambda: argument.type, lambda: body.operations):
        with pytest.raises(RuntimeError, match="passes have run"):
            use()
    module.operation.erase()
    with pytest.raises(RuntimeError, match="erased"):
        str(function)


def test_objects_keep_their_context_and_module_alive():
    value = ir.Module.parse(SOURCE, ir.Context()).body.operations[0].opview.arguments[0]
    detached, module = func.FuncOp("g", ([], []), visibility="private"), ir.Module.create()
    ir.InsertionPoint(module.body).insert(detached)
    del module
    gc.collect()
    assert str(value.type) == "i32"
    assert detached.parent.name == "builtin.module"


def test_ir_cannot_be_tangled():
    module, function, (zero, _, add, _) = parse()
    _, _, (other, *_) = parse()
    foreign = ir.F32Type.get(ir.Context())
    for message, tangle in {
        "different modules": lambda: add.set_operand(0, other.result),
        "different contexts": lambda: ir.FunctionType.get([foreign], []),
        "cannot move": lambda: function.move_before(zero),
        "not into itself": lambda: ir.InsertionPoint(zero).insert(module.operation),
        "needs an insertion point": lambda: arith.addi(zero, zero),
        "no op named": lambda: ir.Operation.create("arith.nothing"),
        "a module or a function": lambda: PassManager("any").run(zero),
    }.items():
        with pytest.raises(ValueError, match=message):
            tangle()


def test_a_context_refuses_a_second_thread_while_passes_run():
    module = ir.Module.parse("".join(SOURCE.replace("@f", f"@f{i}") for i in range(300)))
    manager = PassManager.parse("builtin.module(" + ",".join(["canonicalize"] * 30) + ")")
    worker = threading.Thread(target=manager.run, args=[module])
    refused = False
    worker.start()
    while worker.is_alive() and not refused:
        try:
            ir.IndexType.get()
        except RuntimeError as error:
            refused = "another thread" in str(error)
    worker.join()
    assert refused


@pytest.mark.parametrize(
    "name",
    ["sme", "sve", "mve", "arith", "func", "math", "memref", "scf", "tensor", "vector", "linalg"],
)
def test_every_builder_survives_arguments_of_the_wrong_types(name):
    dialect = importlib.import_module(f"armature.dialects._{name}_ops")
    classes = [each for each in vars(dialect).values() if hasattr(each, "OPERATION_NAME")]
    assert classes
    spellings = ["index", "f32", "vector<[4]xf32>", "memref<4xi8>", "tensor<?xi1>", "!sme.array"]
    types = [ir.Type.parse(each) for each in spellings]
    for op in classes:
        assert op.__doc__ is not None
        for i, wrong in enumerate(types):
            function = func.FuncOp("f", (types, []))
            body = function.add_entry_block()
            samples = {"Block": body, "Value": body.arguments[i], "Type": wrong, "": 1}
            arguments = []
            for parameter in list(inspect.signature(op.__init__).parameters.values())[1:]:
                if parameter.kind is not parameter.KEYWORD_ONLY:
                    text = str(parameter.annotation)
                    sample = next(value for key, value in samples.items() if key in text)
                    arguments.append([sample] if "Sequence" in text else sample)
            with (
                contextlib.suppress(ir.MLIRError, TypeError, ValueError),
                ir.InsertionPoint(body),
            ):
                op(*arguments)
                func.return_()
                function.verify()
            assert "func.func" in str(function)


def test_builders_carry_their_docs():
    assert "Loads two or four consecutive vectors" in sve.load_multi.__doc__


@pytest.mark.parametrize(
    ("parse", "opening"),
    [
        (ir.Attribute.parse, "["),
        (ir.Type.parse, "tuple<"),
        (ir.Module.parse, "module {"),
        (PassManager.parse, "any("),
        (lambda text: PassManager().add(text), "any("),
    ],
)
def test_deep_nesting_is_refused(parse, opening):
    with pytest.raises(ir.MLIRError, match="brackets nest"):
        parse(opening * 100_000)


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (ir.Attribute.parse, "array< index: 1>", "cannot hold 'index'"),
        (ir.Module.parse, "module attributes {a.b = array<index: 1>} {}", "cannot hold 'index'"),
        (ir.Attribute.parse, f"affine_map<(i) -> ({'- ' * 100_000}i)>", "negations nest"),
    ],
    ids=["attribute", "module", "negations"],
)
def test_text_that_would_crash_the_parser_is_refused(parse, text, cause):
    with pytest.raises(ir.MLIRError, match=cause):
        parse(text)


def test_queries_have_upstream_names(context):
    assert ir.Context.current == context
    shaped = ir.Type.parse("memref<?x3xf32>")
    assert shaped.has_rank and not shaped.has_static_shape
    assert shaped.is_dynamic_dim(0) and shaped.get_dim_size(1) == 3
    with pytest.raises(IndexError):
        shaped.get_dim_size(2)
