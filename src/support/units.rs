//! Sizes and counts as people write and read them.

use std::fmt;
use std::str::FromStr;

/// A size in bytes. `K`, `M`, `G` and `T` are powers of 1000; `KiB` and the like, of 1024.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bytes(pub u64);

impl Bytes {
    /// An estimate in words: `about 2.5 GB`, or `more than 18.4 EB` if it has passed `u64::MAX`.
    pub fn roughly(self) -> String {
        if self.0 == u64::MAX { self.to_string() } else { format!("about {self}") }
    }

    /// Rounded up to the digits that are shown, so that what a message asks for is enough.
    pub(crate) fn rounded_up(self) -> Self {
        let digits = self.0.max(1).ilog10();
        let shown = if digits.is_multiple_of(3) { 2 } else { 3 };
        let step = 10_u64.pow((digits + 1).saturating_sub(shown));
        Self(self.0.div_ceil(step).saturating_mul(step))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 7] = ["bytes", "kB", "MB", "GB", "TB", "PB", "EB"];
        let power = self.0.max(1).ilog10() / 3;
        let number = self.0 as f64 / 1000_f64.powi(power as i32);
        let decimals = usize::from(power > 0 && number < 100.0);
        let more = if self.0 == u64::MAX { "more than " } else { "" };
        f.pad(&format!("{more}{number:.decimals$} {}", UNITS[power as usize]))
    }
}

impl FromStr for Bytes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write a positive size such as 500M, 4G or 1.5GiB";
        let text = text.trim().to_lowercase();
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let unit = unit.strip_suffix("bytes").or(unit.strip_suffix('b')).unwrap_or(unit);
        let (unit, base) = unit.strip_suffix('i').map_or((unit, 1000.0), |unit| (unit, 1024.0));
        let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == unit).ok_or(FORM)?;
        let bytes = number.trim().parse::<f64>().map_err(|_| FORM)? * f64::powi(base, power as i32);
        if bytes >= 1.0 { Ok(Self(bytes.round() as u64)) } else { Err(FORM) }
    }
}

/// A length of time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seconds(pub f64);

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, name) = match self.0 {
            ..1e-3 => (1e-6, "µs"),
            ..1.0 => (1e-3, "ms"),
            ..120.0 => (1.0, "s"),
            ..7200.0 => (60.0, "min"),
            _ => (3600.0, "h"),
        };
        f.pad(&format!("{} {name}", short(self.0 / unit)))
    }
}

impl FromStr for Seconds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let units =
            [("ms", 1e-3), ("s", 1.0), ("min", 60.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
        let read = |(name, unit)| Some(text.strip_suffix(name)?.trim().parse::<f64>().ok()? * unit);
        let seconds = units.into_iter().find_map(read).filter(|&seconds| seconds > 0.0);
        seconds
            .map(Self)
            .ok_or("write a positive time in seconds, such as 10, or as 500ms, 2m or 1h")
    }
}

impl From<Seconds> for std::time::Duration {
    fn from(seconds: Seconds) -> Self {
        Self::try_from_secs_f64(seconds.0).unwrap_or(Self::MAX)
    }
}

/// A count that may be written `1,000,000`, `1e6` or `1M`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Whole(pub u64);

impl FromStr for Whole {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text =
            text.to_lowercase().replace([',', '_'], "").replace('k', "e3").replace('m', "e6");
        let number =
            text.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && *number >= 1.0);
        number.map(|number| Self(number as u64)).ok_or("write a positive count such as 500 or 1M")
    }
}

/// A number such as `2.5M`, or `1.5e22` where the letters end.
pub fn abbreviated(number: f64) -> String {
    if number >= 1e15 {
        return format!("{number:.1e}");
    }
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, prefix) = units.into_iter().find(|&(unit, _)| number >= unit).unwrap_or((1.0, ""));
    format!("{}{prefix}", short(number / unit))
}

/// With a decimal only where it matters.
fn short(number: f64) -> String {
    let text = format!("{number:.*}", usize::from(number < 100.0));
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

/// A count with commas between the thousands.
pub fn grouped(count: impl Into<u128>) -> String {
    let mut text = count.into().to_string();
    for comma in (1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(comma, ',');
    }
    text
}

/// The lines of a table, with its columns aligned to the right.
pub fn aligned(rows: &[impl AsRef<[String]>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row.as_ref()[column].chars().count()).max();
    let widths =
        Vec::from_iter((0..rows.first().map_or(0, |row| row.as_ref().len())).filter_map(width));
    let line = |row: &[String]| {
        let fields = row.iter().zip(&widths).map(|(field, width)| format!("{field:>width$}"));
        Vec::from_iter(fields).join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(|row| line(row.as_ref())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_decimal_and_binary_units() {
        for (text, bytes) in [("1G", 1_000_000_000), ("1.5 kB", 1500), ("2MiB", 2 << 20), ("7", 7)]
        {
            assert_eq!(text.parse(), Ok(Bytes(bytes)), "{text}");
        }
        for text in ["", "G", "0", "-1G", "1X", "nan", "1,5G"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
    }

    #[test]
    fn numbers_are_printed_for_people() {
        assert_eq!([0, 999, 1000, 255_168].map(grouped_u64), ["0", "999", "1,000", "255,168"]);
        assert_eq!(grouped(135_554_807_014_u64), "135,554,807,014");
        assert_eq!(Bytes(1_840_000_000).to_string(), "1.8 GB");
        assert_eq!([2.5e6, 9e14, 1.4727e22].map(abbreviated), ["2.5M", "900T", "1.5e22"]);
        assert_eq!(Bytes(1_840_000_000).roughly(), "about 1.8 GB");
        assert_eq!(Bytes(u64::MAX).roughly(), "more than 18.4 EB");
    }

    #[test]
    fn a_size_that_is_rounded_up_is_read_back_as_no_less() {
        for bytes in [7, 1_001, 2_540_000_000, 47_040_000, 202_400_000, 999_999_999] {
            let Bytes(read) = Bytes(bytes).rounded_up().to_string().parse().unwrap();
            assert!(bytes <= read && read <= bytes + bytes / 10, "{bytes} {read}");
        }
    }

    fn grouped_u64(count: u64) -> String {
        grouped(count)
    }
}
