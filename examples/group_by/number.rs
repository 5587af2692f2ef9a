//! Numbers as spreadsheets save them: with either decimal mark, and with their thousands apart.

/// What may part thousands beside either decimal mark: spaces of four widths, and apostrophes.
const GAPS: [char; 6] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'];

/// The decimal mark.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    fn option(self) -> &'static str {
        if self == Self::Point { "--decimal-point" } else { "--decimal-comma" }
    }

    fn examples(self) -> &'static str {
        if self == Self::Point { "-1234.5 or -1,234.5" } else { "-1234,5 or -1.234,5" }
    }

    fn symbol(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    /// The finite number that `text` spells with this mark.
    pub fn read(self, text: &str) -> Option<f64> {
        let text = text.replace('−', "-");
        let (whole, decimals) = text.split_at(text.find(self.symbol()).unwrap_or(text.len()));
        let is_gap = |c: char| c == self.other().symbol() || GAPS.contains(&c);
        let gap = whole.chars().find(|&c| is_gap(c));
        if decimals.contains(is_gap) || gap.is_some_and(|gap| !in_thousands(whole, gap)) {
            return None;
        }
        let plain = whole.replace(is_gap, "") + &decimals.replace(self.symbol(), ".");
        plain.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

/// Whether `gap` parts the digits of `whole` as in 1,234,567, or as in India's 12,34,567.
fn in_thousands(whole: &str, gap: char) -> bool {
    let groups = Vec::from_iter(whole.trim_start_matches(['+', '-']).split(gap));
    let [first, middle @ .., last] = &groups[..] else { return false };
    let by = |size| (1..=size).contains(&first.len()) && middle.iter().all(|g| g.len() == size);
    let digits = groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
    digits && !first.starts_with('0') && last.len() == 3 && (by(3) || by(2))
}

/// A column's decimal mark, and its numbers. An empty cell has none.
pub struct Numbers {
    pub mark: Mark,
    pub values: Vec<Option<f64>>,
}

/// Reads all `cells` with one mark: the one `given`, or else the one that fits them all. It is an
/// error if both fit and disagree, as over 1,207, except that `point_is_usual` gives 1.207 decimals.
///
/// An error has the place of the cell at fault.
pub fn column(
    cells: &[&str],
    given: Option<Mark>,
    point_is_usual: bool,
) -> Result<Numbers, (usize, String)> {
    let with = |mark: Mark| {
        let read = |(row, cell): (usize, &&str)| match cell.is_empty() {
            true => Ok(None),
            false => mark.read(cell).map(Some).ok_or(row),
        };
        let values = cells.iter().enumerate().map(read).collect::<Result<_, _>>()?;
        Ok(Numbers { mark, values })
    };
    let refuse = |row: usize, mark: Mark, reason: &str| {
        let cell = cells[row];
        let reason = if mark.other().read(cell).is_some() { reason } else { "" };
        (row, format!("{cell:?} is not a number such as {}{reason}", mark.examples()))
    };
    if let Some(mark) = given {
        let reason = format!(", which {} asks for", mark.option());
        return with(mark).map_err(|row| refuse(row, mark, &reason));
    }
    match (with(Mark::Point), with(Mark::Comma)) {
        (Ok(numbers), Err(_)) | (Err(_), Ok(numbers)) => Ok(numbers),
        (Err(point), Err(comma)) => {
            let mark = if point >= comma { Mark::Point } else { Mark::Comma };
            Err(refuse(point.max(comma), mark, ", as those above it are"))
        }
        (Ok(point), Ok(comma)) => {
            // Such a cell is a few digits, one mark, and three digits more.
            let in_doubt = |&row: &usize| {
                point.values[row] != comma.values[row]
                    && !(point_is_usual && cells[row].contains('.'))
            };
            match (0..cells.len()).find(in_doubt) {
                Some(row) => Err((row, both_readings(cells[row]))),
                None => Ok(point),
            }
        }
    }
}

fn both_readings(cell: &str) -> String {
    let mark = if cell.contains('.') { Mark::Point } else { Mark::Comma };
    format!(
        "{cell:?} can be read in two ways: give {} if it is the whole number {}, or {} if it has \
         three decimals",
        mark.other().option(),
        cell.replace(mark.symbol(), ""),
        mark.option(),
    )
}
