"""Uses the Python that is generated for the example project, and prints the bytes that it stores."""

import operator_params as params

for param in [
    params.ConvolutionV0(layout=params.ConvolutionV0.Layout.CHANNELS_LAST, pad=1),
    params.Convolution(pad_h=2, groups=4),
    params.Reduce(mode=params.ReduceMode.MAX, axis=params.Reduce.ALL_AXES, keep_dims=True),
    params.Quantize(dtype=params.DTypeEnum.Int8, scale=0.5),
    params.KernelChoice(strategy=params.KernelChoice.Strategy.REPEATABLE),
    params.Relu(),
]:
    stored = param.serialize()
    assert params.deserialize_any(stored) == type(param).deserialize(stored) == param
    print(param.NAME, param.TAG, stored.hex())
