//! Bytes as text. An SGF record names its own charset, and in some of those a character's second
//! byte is `\` or `]`, so a record that is read in another loses moves.

use std::borrow::Cow;

use encoding_rs::Encoding;

use super::sgf;
use crate::notation::Setup;

impl Setup {
    /// A file's bytes as text for [`Setup::read`]: in the charset that a byte order mark or an SGF
    /// record's `CA` declares, else in UTF-8.
    pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
        let as_utf8 = String::from_utf8_lossy(bytes);
        let is_utf8 = matches!(as_utf8, Cow::Borrowed(_));
        let marked = Encoding::for_bom(bytes).map(|(charset, _)| charset);
        match marked.or_else(|| declared(bytes)) {
            // Editors and clipboards convert a record to UTF-8, and leave its `CA` as it was.
            Some(charset)
                if !is_utf8
                    || !charset.is_ascii_compatible()
                    || sgf::hides_a_property(&as_utf8) =>
            {
                charset.decode(bytes).0
            }
            _ => as_utf8,
        }
    }
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let mut pieces = bytes.split_inclusive(|&byte| byte == b'[');
    pieces.find(|piece| {
        let name = piece
            .strip_suffix(b"[")
            .unwrap_or_default()
            .trim_ascii_end();
        let before = name.strip_suffix(b"CA").map(<[u8]>::trim_ascii_end);
        before.is_some_and(|before| before.ends_with(b"]") || before.ends_with(b";"))
    })?;
    let label = pieces.next()?.split(|&byte| byte == b']').next()?;
    // Windows and Java name these by their code pages.
    let label: &[u8] = match &*label.trim_ascii().to_ascii_lowercase() {
        b"cp932" => b"shift_jis",
        b"cp936" | b"ms936" => b"gbk",
        b"cp949" | b"ms949" => b"euc-kr",
        b"cp950" | b"ms950" => b"big5",
        _ => label,
    };
    // A record whose `CA` can be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label(label).map(Encoding::output_encoding)
}
