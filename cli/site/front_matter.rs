//! The fields between the two `---` lines at the top of a post.

/// The fields that an export writes.
const FIELDS: [&str; 6] = [
    "title:",
    "slug:",
    "date:",
    "description:",
    "summary:",
    "excerpt:",
];

/// The front matter with its rules and the blank lines after it, and the body.
pub fn split(post: &[u8]) -> Option<(&[u8], &[u8])> {
    let closing = memchr::memmem::find(post.strip_prefix(b"---")?, b"\n---")?;
    let body = post[closing + "---\n---".len()..].trim_ascii_start();
    Some(post.split_at(post.len() - body.len()))
}

/// The front matter without any line that was added to it.
pub fn ours(front: &[u8]) -> Vec<u8> {
    let is_ours = |line: &&[u8]| {
        FIELDS
            .iter()
            .any(|field| line.starts_with(field.as_bytes()))
    };
    let fields = Vec::from_iter(front.split_inclusive(|&byte| byte == b'\n').filter(is_ours));
    [b"---\n", &*fields.concat(), b"---\n\n"].concat()
}
