//! Reads a CSV file, and says where it is wrong.

use csv::{ByteRecord, ReaderBuilder, StringRecord};
use unicode_normalization::UnicodeNormalization;

use super::number::{self, Mark, Numbers};

pub struct Table {
    name: String,
    bytes: Vec<u8>,
    separator: u8,
    pub header: StringRecord,
    /// Each has as many fields as the header.
    pub rows: Vec<StringRecord>,
}

impl Table {
    /// Drops empty rows, and the spaces around each field. Errors start with `name`.
    pub fn parse(name: String, bytes: Vec<u8>, separator: u8) -> Result<Self, String> {
        let (header, rows) = (StringRecord::new(), Vec::new());
        let mut table = Self { name, bytes, separator, header, rows };
        let mut reader = ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).flexible(true);
        let mut reader = reader.from_reader(&table.bytes[..]);

        let mut record = ByteRecord::new();
        while reader.read_byte_record(&mut record).map_err(|error| error.to_string())? {
            let fail = |column, problem: &str| table.error(&record, column, problem);
            let mut row = StringRecord::from_byte_record(record.clone()).map_err(|error| {
                fail(error.utf8_error().field(), "not UTF-8: save the file as \"CSV UTF-8\"")
            })?;
            // The reader lets an open quote swallow the rows below it.
            let text = &table.bytes[start(&record)..reader.position().byte() as usize];
            if text.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
                && let Some(column) = row.iter().position(|field| field.contains(['\r', '\n']))
            {
                return Err(fail(column, "a quote is not closed"));
            }
            row.trim();
            if row.iter().all(str::is_empty) {
                continue;
            }
            let (found, wanted) = (row.len(), table.header.len());
            if wanted == 0 {
                table.header = row;
            } else if found == wanted {
                row.set_position(record.position().cloned());
                table.rows.push(row);
            } else {
                let problem = format!(
                    "the row has {found} fields, but the first row, which must be the header, has \
                     {wanted} with the --separator {:?}",
                    char::from(separator)
                );
                return Err(fail(found.min(wanted), &problem));
            }
        }
        Ok(table)
    }

    /// The place of the one column that has this `title`.
    pub fn column(&self, title: &str) -> Result<usize, String> {
        let (name, header) = (&self.name, Vec::from_iter(&self.header));
        match Vec::from_iter((0..header.len()).filter(|&column| header[column] == title))[..] {
            [column] => Ok(column),
            [] if header.is_empty() => Err(format!("{name}: the file is empty")),
            [] => Err(format!(
                "{name}: no column {title:?} in {header:?}: check the name and --separator, and \
                 that the header is the first row"
            )),
            _ => Err(format!("{name}: more than one column is named {title:?}")),
        }
    }

    /// The texts in `column`. An accent that was saved apart from its letter is joined to it.
    pub fn keys(&self, column: usize) -> Vec<String> {
        self.rows.iter().map(|row| row[column].nfc().collect()).collect()
    }

    /// The numbers in `column`, with the decimal `mark` if the user gave one.
    pub fn numbers(&self, column: usize, mark: Option<Mark>) -> Result<Numbers, String> {
        let cells = Vec::from_iter(self.rows.iter().map(|row| &row[column]));
        // Where decimals follow a comma, spreadsheets put something else between fields.
        number::column(&cells, mark, self.separator == b',')
            .map_err(|(row, problem)| self.error(self.rows[row].as_byte_record(), column, &problem))
    }

    fn error(&self, row: &ByteRecord, column: usize, problem: &str) -> String {
        // The reader's own line number stops short of blank lines and of the end of a CRLF.
        let breaks = self.bytes[start(row)..].iter().take_while(|byte| b"\r\n".contains(byte));
        let above = String::from_utf8_lossy(&self.bytes[..start(row) + breaks.count()]);
        let line = above.replace("\r\n", "\n").matches(['\r', '\n']).count() + 1;
        let title = self.header.get(column).map(|title| format!(" ({title:?})"));
        let (name, title) = (&self.name, title.unwrap_or_default());
        format!("{name}: line {line}, column {}{title}: {problem}", column + 1)
    }
}

fn start(row: &ByteRecord) -> usize {
    row.position().map_or(0, |position| position.byte() as usize)
}
