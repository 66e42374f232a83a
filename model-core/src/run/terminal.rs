//! Asks the terminal for its width, which the standard library cannot.

/// That of standard output, or else of standard error.
#[cfg(unix)]
#[allow(unsafe_code)]
pub(super) fn columns() -> Option<usize> {
    [libc::STDOUT_FILENO, libc::STDERR_FILENO].into_iter().find_map(|stream| {
        let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: `TIOCGWINSZ` writes one `winsize`, or fails and writes nothing.
        let status = unsafe { libc::ioctl(stream, libc::TIOCGWINSZ, &raw mut size) };
        (status == 0 && size.ws_col > 0).then_some(size.ws_col.into())
    })
}

#[cfg(not(unix))]
pub(super) fn columns() -> Option<usize> {
    None
}
