//! As much of Go's `encoding/gob` as the four proof types need.
//!
//! A stream is a series of messages: a length, a type id and a body. Those with a negative id describe
//! a type, and the last holds the value. A struct lists only the fields that are not zero or empty.

use crate::error::{Error, Result};

/// A Go type, with the id that it is written under. A reader goes by names, since ids vary.
pub enum Type {
    Int,
    Bytes,
    List { id: i64, name: &'static str, item: &'static Type },
    Struct { id: i64, name: &'static str, fields: &'static [(&'static str, &'static Type)] },
}

impl Type {
    fn id(&self) -> i64 {
        match self {
            Self::Int => 2,
            Self::Bytes => 5,
            Self::List { id, .. } | Self::Struct { id, .. } => *id,
        }
    }

    fn zero(&self) -> Value {
        match self {
            Self::Int => Value::Int(0),
            Self::Bytes => Value::Bytes(Vec::new()),
            Self::List { .. } => Value::List(Vec::new()),
            Self::Struct { .. } => Value::Struct(Vec::new()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Int(i64),
    Bytes(Vec<u8>),
    List(Vec<Value>),
    /// Every field in order, or none for a nested struct that is absent.
    Struct(Vec<Value>),
}

impl Value {
    fn is_zero(&self) -> bool {
        match self {
            Self::Int(number) => *number == 0,
            Self::Bytes(bytes) => bytes.is_empty(),
            Self::List(items) | Self::Struct(items) => items.is_empty(),
        }
    }

    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Int(number) => write_uint(out, (number << 1 ^ number >> 63) as u64),
            Self::Bytes(bytes) => {
                write_uint(out, bytes.len() as u64);
                out.extend_from_slice(bytes);
            }
            Self::List(items) => {
                write_uint(out, items.len() as u64);
                items.iter().for_each(|item| item.write(out));
            }
            Self::Struct(fields) => {
                let mut previous = 0;
                for (number, field) in (1..).zip(fields).filter(|(_, field)| !field.is_zero()) {
                    write_uint(out, number - previous);
                    field.write(out);
                    previous = number;
                }
                out.push(0);
            }
        }
    }
}

fn write_uint(out: &mut Vec<u8>, number: u64) {
    let bytes = &number.to_be_bytes()[number.max(1).leading_zeros() as usize / 8..];
    if number >= 0x80 {
        out.push((bytes.len() as u8).wrapping_neg());
    }
    out.extend_from_slice(bytes);
}

fn write_message(out: &mut Vec<u8>, id: i64, body: &Value) {
    const USUAL_LEN: usize = 1_000;
    let mut message = Vec::with_capacity(USUAL_LEN);
    Value::Int(id).write(&mut message);
    body.write(&mut message);
    Value::Bytes(message).write(out);
}

/// Describes `described` and then the types of its fields, each once.
fn describe(out: &mut Vec<u8>, described: &Type, seen: &mut Vec<i64>) {
    const LIST_FIELD: usize = 1;
    const STRUCT_FIELD: usize = 2;
    let named = |name: &str, id| Value::Struct(vec![Value::Bytes(name.into()), Value::Int(id)]);
    let (field, name, detail, members) = match described {
        _ if seen.contains(&described.id()) => return,
        Type::Int | Type::Bytes => return,
        Type::List { name, item, .. } => (LIST_FIELD, name, Value::Int(item.id()), &[][..]),
        Type::Struct { name, fields, .. } => {
            let detail = fields.iter().map(|(name, member)| named(name, member.id())).collect();
            (STRUCT_FIELD, name, Value::List(detail), *fields)
        }
    };
    let mut description = vec![Value::Int(0); field];
    description.push(Value::Struct(vec![named(name, described.id()), detail]));
    write_message(out, -described.id(), &Value::Struct(description));
    seen.push(described.id());
    members.iter().for_each(|(_, member)| describe(out, member, seen));
}

pub fn encode(of: &Type, value: &Value) -> Vec<u8> {
    let mut stream = Vec::new();
    describe(&mut stream, of, &mut Vec::new());
    write_message(&mut stream, of.id(), value);
    stream
}

/// Reads a stream whose value is a struct of one of `known` types.
pub fn decode(stream: &[u8], known: &[&Type]) -> Result<Value> {
    let mut stream = Reader(stream);
    let mut described = Vec::new();
    loop {
        let mut message = Reader(stream.bytes()?);
        let id = message.int()?;
        if id < 0 {
            // A struct's description starts with these bytes, and then its name.
            if let Some(rest) = message.0.strip_prefix(&[3, 1, 1]) {
                described.push((id.unsigned_abs(), Reader(rest).bytes()?));
            }
            continue;
        }
        let is_described = |known: &&&Type| match known {
            Type::Struct { name, .. } => described.contains(&(id.unsigned_abs(), name.as_bytes())),
            _ => false,
        };
        let of = known
            .iter()
            .find(is_described)
            .ok_or_else(|| Error::malformed("the gob holds no proof"))?;
        let value = message.value(of)?;
        if !message.0.is_empty() || !stream.0.is_empty() {
            return Err(Error::malformed("bytes follow the end of the gob"));
        }
        return Ok(value);
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, len: u64) -> Result<&'a [u8]> {
        let taken = usize::try_from(len).ok().and_then(|len| self.0.split_off(..len));
        taken.ok_or_else(|| Error::malformed("the gob ends too soon"))
    }

    fn uint(&mut self) -> Result<u64> {
        match self.take(1)?[0] {
            small @ ..0x80 => Ok(small.into()),
            marker @ 0xf8.. => {
                let bytes = self.take(marker.wrapping_neg().into())?;
                Ok(bytes.iter().fold(0, |number, byte| number << 8 | u64::from(*byte)))
            }
            _ => Err(Error::malformed("a gob number is over 64 bits")),
        }
    }

    fn int(&mut self) -> Result<i64> {
        self.uint().map(|folded| (folded >> 1) as i64 ^ -((folded & 1) as i64))
    }

    fn bytes(&mut self) -> Result<&'a [u8]> {
        self.uint().and_then(|len| self.take(len))
    }

    fn value(&mut self, of: &Type) -> Result<Value> {
        match of {
            Type::Int => self.int().map(Value::Int),
            Type::Bytes => self.bytes().map(|bytes| Value::Bytes(bytes.into())),
            Type::List { item, .. } => match self.uint()? {
                count @ ..=256 => {
                    (0..count).map(|_| self.value(item)).collect::<Result<_>>().map(Value::List)
                }
                _ => Err(Error::malformed("a list is longer than a trie is deep")),
            },
            Type::Struct { fields, .. } => {
                let mut values: Vec<_> = fields.iter().map(|(_, member)| member.zero()).collect();
                let mut number = 0_usize;
                while let step @ 1.. = self.uint()? {
                    number = number.saturating_add(step.try_into().unwrap_or(usize::MAX));
                    let (_, member) = fields
                        .get(number - 1)
                        .ok_or_else(|| Error::malformed("the gob has an unknown field"))?;
                    values[number - 1] = self.value(member)?;
                }
                Ok(Value::Struct(values))
            }
        }
    }
}
