//! Uses the example's module as a program would.

mod params {
    include!("params.rs");
}

use params::{Convolution, ConvolutionLayout as Layout, DecodeError, KernelChoiceStrategy as Strategy};

fn main() {
    assert_eq!(params::Reduce::default().axis, params::Reduce::ALL_AXES);
    assert_eq!(params::ConvolutionV0::NAME, "ConvolutionV0");

    assert_eq!(Layout::CHANNELS_LAST.name(), "NHWC");
    assert_eq!(Layout::from_name("CHANNELS_LAST"), Some(Layout::NHWC));
    assert_eq!(Layout::from_name("NCHW|NHWC"), None);
    assert_eq!((Strategy::ESTIMATE | Strategy::MEASURE).name(), "ESTIMATE|MEASURE");
    assert_eq!((Strategy::ESTIMATE | Strategy::DETERMINISTIC).name(), "REPEATABLE");
    assert_eq!((Strategy::EMPTY.name().as_str(), Strategy::from_name("")), ("", Some(Strategy::EMPTY)));
    assert_eq!(Strategy::from_name("MEASURE|REPEATABLE"), Strategy::from_value(7));
    assert_eq!(Strategy::from_name("MEASURE|"), None);
    assert_eq!(params::Quantize::default().dtype.name(), "Int8");

    let convolution = Convolution { groups: 2, ..Default::default() };
    assert_eq!(Convolution::deserialize(&convolution.serialize()), Ok(convolution));
    assert_eq!(params::deserialize_any(&convolution.serialize()).unwrap().name(), "Convolution");
    let wrong_tag = DecodeError::WrongTag { param: "Quantize", found: params::Dropout::TAG };
    assert_eq!(params::Quantize::deserialize(&params::Dropout::default().serialize()), Err(wrong_tag));
}
