//! What only the operating system can tell.

use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// The machine's memory, or the limit of the process's control group if that is less.
pub fn installed_memory() -> Option<u64> {
    let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, nothing);
    let group = system.process(id).and_then(Process::cgroup_limits);
    let sizes = group.map(|limits| limits.total_memory).into_iter();
    (sizes
        .chain([system.total_memory()])
        .filter(|&bytes| bytes > 0))
    .min()
}

/// The cap on the process's address space, if it has one.
pub fn address_space() -> Option<usize> {
    #[cfg(all(unix, not(target_os = "openbsd")))]
    return (rustix::process::getrlimit(rustix::process::Resource::As).current)
        .and_then(|bytes| bytes.try_into().ok());
    #[cfg(not(all(unix, not(target_os = "openbsd"))))]
    return None;
}

/// Whether this much memory can be had. Asking without touching it costs next to nothing.
pub fn grants(bytes: usize) -> bool {
    memmap2::MmapMut::map_anon(bytes).is_ok()
}

/// Whether this thread is known to have so much of its stack left.
pub fn has_stack_room(bytes: usize) -> bool {
    stacker::remaining_stack().is_some_and(|left| left >= bytes)
}

/// The processor time of this process, if the system tells it.
pub fn cpu_time() -> Option<std::time::Duration> {
    let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    let cpu = ProcessRefreshKind::nothing().without_tasks().with_cpu();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, cpu);
    let milliseconds = system.process(id)?.accumulated_cpu_time();
    Some(std::time::Duration::from_millis(milliseconds))
}
