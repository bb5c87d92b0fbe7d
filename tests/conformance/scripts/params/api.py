"""Uses the example as a program would, through its dataclasses or its pybind11 module."""

import copy
import importlib
import pickle
import sys
from collections.abc import Callable

params = importlib.import_module(sys.argv[1])
Layout, Strategy = params.Convolution.Layout, params.KernelChoice.Strategy


def is_refused(action: Callable[..., object], *arguments: object) -> bool:
    try:
        action(*arguments)
    except ValueError:
        return True
    return False


assert Layout is params.ConvolutionV0.Layout
assert params.Reduce().axis == params.Reduce.ALL_AXES == 2**31 - 1
assert params.ConvolutionV0.NAME == "ConvolutionV0"
assert params.Relu.__doc__ == "Replaces negative elements with zero."

assert params.to_string(Layout.CHANNELS_LAST) == Layout.CHANNELS_LAST.name == "NHWC"
assert params.from_string(Layout, "CHANNELS_LAST") == Layout.NHWC
assert is_refused(params.from_string, Layout, "NCHW|NHWC")
assert params.to_string(Strategy.ESTIMATE | Strategy.MEASURE) == "ESTIMATE|MEASURE"
assert params.to_string(Strategy.ESTIMATE | Strategy.DETERMINISTIC) == "REPEATABLE"
assert params.to_string(params.from_string(Strategy, "")) == ""
assert params.from_string(Strategy, "MEASURE|REPEATABLE").value == 7
assert is_refused(params.from_string, Strategy, "MEASURE|")
assert Strategy.ESTIMATE in Strategy.REPEATABLE
assert not Strategy.MEASURE & Strategy.REPEATABLE

convolution = params.Convolution(groups=2, layout=Layout.NHWC)
assert convolution != params.Convolution() and convolution != params.Relu()
assert pickle.loads(pickle.dumps(convolution)) == copy.copy(convolution) == convolution
assert params.Convolution.deserialize(bytearray(convolution.serialize())) == convolution
layout, convolution.layout = convolution.layout, Layout.NCHW
assert layout == Layout.NHWC

dropout = params.Dropout(rate=0.3)
assert params.deserialize_any(memoryview(dropout.serialize())) == dropout
assert repr(params.Dropout(0.5, seed=7)) == "Dropout(rate=0.5, seed=7)"
assert is_refused(params.Quantize.deserialize, dropout.serialize())
assert is_refused(lambda: params.KernelChoice(Strategy(8)).serialize())
