//! How much more memory the process can have before the system stops it. Known on Linux only.

use std::path::{Path, PathBuf};

pub(super) fn spare() -> Option<u64> {
    // Miri ends a program that opens a file.
    if cfg!(miri) { None } else { spare_under(Path::new("/")) }
}

/// The least that the machine, each enclosing cgroup and each process limit leave.
fn spare_under(root: &Path) -> Option<u64> {
    let read = |path: &str| std::fs::read_to_string(root.join(path)).unwrap_or_default();
    let machine = number_after(&read("proc/meminfo"), "MemAvailable:").map(|kib| kib << 10);

    let (limits, status) = (read("proc/self/limits"), read("proc/self/status"));
    let process =
        [("Max address space", "VmSize:"), ("Max data size", "VmData:")].map(|(limit, used)| {
            Some(number_after(&limits, limit)?.saturating_sub(number_after(&status, used)? << 10))
        });

    let memberships = read("proc/self/cgroup");
    let cgroups =
        memberships.lines().filter_map(|line| spare_in_cgroups(&root.join("sys/fs/cgroup"), line));
    machine.into_iter().chain(process.into_iter().flatten()).chain(cgroups).min()
}

/// `membership` is `0::/path` for cgroup v2, and `4:memory:/path` for v1.
fn spare_in_cgroups(mount: &Path, membership: &str) -> Option<u64> {
    let (controllers, path) = membership.split_once(':')?.1.split_once(':')?;
    let (top, [limit, usage, prefix]): (PathBuf, _) = match controllers {
        "" => (mount.into(), ["memory.max", "memory.current", ""]),
        _ if controllers.split(',').any(|name| name == "memory") => {
            (mount.join("memory"), ["memory.limit_in_bytes", "memory.usage_in_bytes", "total_"])
        }
        _ => return None,
    };
    let spare_in = |group: &Path| {
        let number = |file, key: &str| {
            number_after(&std::fs::read_to_string(top.join(group).join(file)).ok()?, key)
        };
        let (limit, usage) = (number(limit, "")?, number(usage, "")?);
        // The kernel reclaims both lists of the page cache before it kills anything. They leave out
        // tmpfs, which `file` and `cache` count, and which it cannot drop.
        let lists = ["active_file", "inactive_file"].into_iter();
        let cache = lists.filter_map(|list| number("memory.stat", &format!("{prefix}{list} ")));
        Some(limit.saturating_sub(usage.saturating_sub(cache.sum())))
    };
    Path::new(path.trim_start_matches('/')).ancestors().filter_map(spare_in).min()
}

/// `None` also for `max` and `unlimited`.
fn number_after(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::super::files::write_text;

    fn spare_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            write_text(&root.path().join(path), text).unwrap();
        }
        super::spare_under(root.path())
    }

    const MACHINE: (&str, &str) = ("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:   1000 kB\n");

    #[test]
    fn without_proc_nothing_is_known() {
        assert_eq!(spare_with(&[]), None);
        assert_eq!(spare_with(&[MACHINE]), Some(1_024_000));
    }

    #[test]
    fn the_tightest_enclosing_cgroup_counts_less_its_page_cache() {
        let spare = spare_with(&[
            MACHINE,
            ("proc/self/cgroup", "0::/jobs/one\n"),
            ("sys/fs/cgroup/jobs/one/memory.max", "max\n"),
            ("sys/fs/cgroup/jobs/one/memory.current", "100\n"),
            ("sys/fs/cgroup/jobs/memory.max", "5000\n"),
            ("sys/fs/cgroup/jobs/memory.current", "3000\n"),
            ("sys/fs/cgroup/jobs/memory.stat", "file 900\ninactive_file 500\nactive_file 7\n"),
        ]);
        assert_eq!(spare, Some(2507));
    }

    #[test]
    fn a_container_on_cgroup_v1_sees_its_limit_at_the_top() {
        let spare = spare_with(&[
            MACHINE,
            ("proc/self/cgroup", "5:cpu:/x\n4:memory:/docker/abc\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "4000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "1000\n"),
        ]);
        assert_eq!(spare, Some(3000));
    }

    #[test]
    fn on_cgroup_v1_the_page_cache_of_the_groups_below_counts_too() {
        let spare = spare_with(&[
            ("proc/self/cgroup", "4:memory:/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "4000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "4000\n"),
            (
                "sys/fs/cgroup/memory/memory.stat",
                "inactive_file 1\nactive_file 2\ntotal_cache 3900\ntotal_inactive_file 100\n\
                 total_active_file 3000\n",
            ),
        ]);
        assert_eq!(spare, Some(3100));
    }

    #[test]
    fn a_limit_on_the_address_space_counts() {
        let spare = spare_with(&[
            MACHINE,
            (
                "proc/self/limits",
                "Max data size  unlimited  unlimited  bytes\nMax address space  9024  9024  bytes\n",
            ),
            ("proc/self/status", "VmSize:\t 1 kB\nVmData:\t 1 kB\n"),
        ]);
        assert_eq!(spare, Some(8000));
    }
}
