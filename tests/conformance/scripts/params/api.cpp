// Uses the example's header as a program would.
#include <cassert>

#include "params.h"

template <class Action>
bool is_refused(Action action) {
    try {
        action();
    } catch (const std::invalid_argument&) {
        return true;
    }
    return false;
}

int main() {
    using Layout = param::Convolution::Layout;
    using Strategy = param::KernelChoice::Strategy;
    static_assert(std::is_same_v<Layout, param::ConvolutionV0::Layout>);
    static_assert(param::Reduce().axis == param::Reduce::ALL_AXES);
    assert(std::string(param::ConvolutionV0::NAME) == "ConvolutionV0");

    assert(to_string(Layout::CHANNELS_LAST) == "NHWC");
    assert(param::from_string<Layout>("CHANNELS_LAST") == Layout::NHWC);
    assert(!param::from_string<Layout>("NCHW|NHWC") && !param::from_string<Layout>(""));
    assert(to_string(Strategy::ESTIMATE | Strategy::MEASURE) == "ESTIMATE|MEASURE");
    assert(to_string(Strategy::ESTIMATE | Strategy::DETERMINISTIC) == "REPEATABLE");
    assert(to_string(Strategy{}).empty() && param::from_string<Strategy>("") == Strategy{});
    assert(param::from_string<Strategy>("MEASURE|REPEATABLE") == Strategy{7});
    assert(!param::from_string<Strategy>("MEASURE|"));
    assert(to_string(param::Quantize().dtype) == "Int8");

    param::Convolution convolution;
    convolution.groups = 2;
    const auto bytes = convolution.serialize();
    assert(convolution != param::Convolution());
    assert(param::Convolution::deserialize(bytes.data(), bytes.size()) == convolution);
    assert(param::Convolution::deserialize(std::string(bytes.begin(), bytes.end())) == convolution);
    assert(is_refused([] { param::Quantize::deserialize(param::Dropout().serialize()); }));
    assert(is_refused([] { param::Convolution{Layout{9}}.serialize(); }));
}
