//! `Codec` for values that are long, or have no public parts. Each is stored once, and numbered.

use super::Codec;
use super::decoder::Decoder;
use super::opaque::OpaqueField;
use super::value::Value;
use super::writer::Writer;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::path::PathBuf;
use std::time::SystemTime;

/// For types whose `==` is exact.
macro_rules! leaves {
    ($($ty:ty),+ => $show:expr) => {$(
        impl Codec for $ty {
            fn encode<W: Writer>(&self, out: &mut W) {
                out.opaque(self);
            }

            fn decode(input: &mut Decoder<'_>) -> Self {
                OpaqueField::decode(input)
            }

            fn same(&self, other: &Self) -> bool {
                self == other
            }

            fn to_value(&self) -> Value {
                $show(self)
            }
        }
    )+};
}

leaves!(IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6 => OpaqueField::to_value);
leaves!(ErrorKind, OsString => OpaqueField::to_value);
leaves!(SystemTime => since_epoch);
#[cfg(feature = "uuid")]
leaves!(uuid::Uuid => OpaqueField::to_value);
#[cfg(feature = "bytes")]
leaves!(bytes::Bytes, bytes::BytesMut => OpaqueField::to_value);

/// Its own `Debug` differs between platforms, and locks hold this text.
fn since_epoch(time: &SystemTime) -> Value {
    Value::Atom(match time.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(after) => format!("UNIX_EPOCH + {after:?}"),
        Err(before) => format!("UNIX_EPOCH - {:?}", before.duration()),
    })
}

/// By its text, since `==` ignores a last slash, which a step can see.
impl Codec for PathBuf {
    fn encode<W: Writer>(&self, out: &mut W) {
        out.opaque(&self.as_os_str().to_owned());
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        <OsString as Codec>::decode(input).into()
    }

    fn same(&self, other: &Self) -> bool {
        self.as_os_str() == other.as_os_str()
    }

    fn to_value(&self) -> Value {
        OpaqueField::to_value(self)
    }
}
