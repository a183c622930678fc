//! A transaction's version.

use crate::{Error, wire::Reader};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    V1,
    V2,
    V3,
    V4,
    V5,
    V6,
}

impl Version {
    /// Reads the version, and from version 3 on its group.
    pub fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        const HAS_GROUP: u32 = 1 << 31;
        let number = u32::from_le_bytes(reader.array()?);
        if number & HAS_GROUP == 0 {
            // Before there were groups, any later number counted as 2.
            return match number {
                0 => Err(Error::MalformedTransaction),
                1 => Ok(Self::V1),
                _ => Ok(Self::V2),
            };
        }
        match (number & !HAS_GROUP, u32::from_le_bytes(reader.array()?)) {
            (3, 0x03c4_8270) => Ok(Self::V3),
            (4, 0x892f_2085) => Ok(Self::V4),
            (5, 0x26a7_270a) => Ok(Self::V5),
            (6, 0xd884_b698) => Ok(Self::V6),
            _ => Err(Error::MalformedTransaction),
        }
    }
}
