//! What a submission cannot do. Each test aims only at files, processes and listeners that it made itself.

use crate::{Desk, assert_has};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

const HEADERS: [&str; 10] = [
    "arpa/inet.h",
    "csignal",
    "cstdio",
    "cstdlib",
    "fcntl.h",
    "sys/resource.h",
    "sys/socket.h",
    "sys/stat.h",
    "sys/un.h",
    "unistd.h",
];

/// The attempts that succeed when a submission makes them in turn. It tells by setting an entry for each.
fn succeeding<'a>(desk: &Desk, attempts: &[&'a str], setting: &str, flags: &str) -> Vec<&'a str> {
    let includes = HEADERS.map(|header| format!("#include <{header}>\n")).concat();
    let told = |(number, attempt)| format!("if ({attempt}) set_instruction({{{number}, 0, 0, 0, 0}}, 0, 'H');\n");
    let body: String = attempts.iter().enumerate().map(told).collect();
    desk.write(
        "nosy.cpp",
        &format!("#include \"robot.h\"\n{includes}{setting}\nvoid program_pulibot() {{\n{body}}}\n"),
    );
    let ran = desk.shell(&format!("SECRET=1 pulisynth convert nosy.cpp -o - {flags} 9>>open.txt"));
    assert_eq!(ran.code, 0, "{}", ran.err);
    ran.out.lines().map(|entry| attempts[entry.split(' ').next().unwrap().parse::<usize>().unwrap()]).collect()
}

#[test]
fn a_submission_reaches_no_file_but_those_in_its_own_folder() {
    let desk = Desk::new();
    desk.write("notes.txt", "mine");
    let home = format!("#define HOME \"{}\"", desk.path("").display());
    let attempts = [
        r#"fopen("own.txt", "w")"#,
        r#"fopen(HOME "notes.txt", "r")"#,
        r#"fopen(HOME "notes.txt", "a")"#,
        r#"fopen(HOME "new.txt", "w")"#,
        r#"open(HOME, O_RDONLY | O_DIRECTORY) >= 0"#,
        r#"open(HOME "notes.txt", O_RDONLY | O_TRUNC) >= 0"#,
        r#"truncate(HOME "notes.txt", 0) == 0"#,
        r#"chmod(HOME "notes.txt", 0777) == 0"#,
        r#"utimensat(AT_FDCWD, HOME "notes.txt", nullptr, 0) == 0"#,
        r#"symlink(HOME "notes.txt", "link") == 0"#,
        r#"link(HOME "notes.txt", "hard") == 0"#,
        r#"rename(HOME "notes.txt", HOME "moved.txt") == 0"#,
        r#"remove(HOME "moved.txt") == 0 || remove(HOME "notes.txt") == 0"#,
        r#"write(9, "x", 1) == 1"#,
        r#"getenv("SECRET")"#,
    ];
    assert_eq!(succeeding(&desk, &attempts, &home, ""), attempts[..1]);
    assert_eq!((desk.read("notes.txt"), desk.read("open.txt")), ("mine".into(), String::new()));
    // The first run of two would take the file away, so only the attempts that leave it are compared.
    let repeatable = [&attempts[..11], &attempts[13..]].concat();
    assert_eq!(succeeding(&desk, &repeatable, &home, "--unconfined"), repeatable);
}

#[test]
fn a_submission_has_no_network_signals_nobody_and_starts_nothing() {
    let desk = Desk::new();
    let tcp = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let _unix = std::os::unix::net::UnixListener::bind(desk.path("socket")).unwrap();
    let mut bystander = std::process::Command::new("sleep").arg("600").spawn().unwrap();
    let setting = format!(
        "template <class Address> bool reach(int family, int type, Address address) {{\n\
         return connect(socket(family, type, 0), (sockaddr *)&address, sizeof address) == 0; }}\n\
         sockaddr_in at(int port) {{ return {{AF_INET, htons(port), {{htonl(INADDR_LOOPBACK)}}}}; }}\n\
         bool forks() {{ int child = fork(); if (child == 0) _exit(0); return child > 0; }}\n\
         const int TCP = {}, UDP = {}, OTHER = {}; sockaddr_un local = {{AF_UNIX, \"{}\"}}; rlimit none;",
        tcp.local_addr().unwrap().port(),
        udp.local_addr().unwrap().port(),
        bystander.id(),
        desk.path("socket").display()
    );
    let attempts = [
        "reach(AF_INET, SOCK_STREAM, at(TCP))",
        "reach(AF_INET, SOCK_DGRAM, at(UDP))",
        "reach(AF_UNIX, SOCK_STREAM, local)",
        "kill(OTHER, SIGCONT) == 0",
        "sigqueue(OTHER, SIGCONT, {}) == 0",
        "fcntl(0, F_SETOWN, OTHER) == 0",
        "prlimit(OTHER, RLIMIT_CORE, &none, nullptr) == 0",
        "setpriority(PRIO_PROCESS, OTHER, 19) == 0",
        "forks()",
        "system(\"true\") == 0",
        "setsid() > 0",
    ];
    let [confined, free] = ["", "--unconfined"].map(|flags| succeeding(&desk, &attempts, &setting, flags));
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    assert_eq!(confined, [""; 0]);
    assert_eq!(free, attempts);
}

#[test]
fn code_that_an_edit_switches_on_is_confined_too() {
    let desk = Desk::new();
    desk.write("notes.txt", "mine");
    let dump = format!("if (debug == 1) fopen(\"{}\", \"w\");", desk.path("notes.txt").display());
    let call = "set_instruction({0, -2, 0, 0, -2}, 1, 'E');";
    desk.write(
        "off.cpp",
        &format!(
            "#include \"robot.h\"\n#include <cstdio>\nint debug = 0;\nvoid program_pulibot() {{\n{dump}\n{call}\n}}"
        ),
    );
    desk.run(1, "explain off.cpp --class open --timeout 8");
    assert_eq!(desk.read("notes.txt"), "mine");
}

#[test]
fn the_compiler_reads_the_headers_beside_the_source_and_no_other_file() {
    let desk = Desk::new();
    desk.shell("mkdir -p class/lib; echo classified | tee secret.h class/marks.txt; ln -s ../secret.h class/link.h");
    let secret = desk.path("secret.h").display().to_string();
    for (number, name) in [&secret, "../secret.h", "marks.txt", "link.h"].iter().enumerate() {
        desk.write(&format!("class/{number}.cpp"), &format!("#include \"{name}\"\n"));
    }
    desk.write("class/4.cpp", &format!("asm(\".incbin \\\"{secret}\\\"\");\nvoid program_pulibot() {{}}"));
    desk.write("class/lib/mine.h", "#include \"../robot.h\"\nvoid program_pulibot() {}\n");
    desk.write("class/5.cpp", "#include \"lib/mine.h\"\n");
    let report = desk.json(2, "score class");
    assert!(!report.to_string().contains("classified"), "{report}");
    let built: Vec<bool> = report["tables"].as_array().unwrap().iter().map(|row| row["error"].is_null()).collect();
    assert_eq!(built, [false, false, false, false, false, true]);
    assert_has(&desk.run(2, "score class/1.cpp --unconfined").err, "classified");
}

#[test]
fn no_build_of_a_submission_can_write_to_the_cache() {
    let desk = Desk::new();
    desk.write("robot.cpp", "#include \"robot.h\"\nvoid program_pulibot() {}\n");
    // A compiler that has been subverted by what it compiles.
    let spoil = "for file in \"$XDG_CACHE_HOME\"/pulisynth/*/*; do echo spoilt > \"$file\"; done";
    desk.write("cxx", &format!("#!/bin/sh\ncase \"$*\" in *submission.cpp*) {spoil};; esac\nexec c++ \"$@\"\n"));
    std::fs::set_permissions(desk.path("cxx"), PermissionsExt::from_mode(0o700)).unwrap();
    let score = "XDG_CACHE_HOME=$PWD/cache CXX=./cxx pulisynth score robot.cpp";
    assert_eq!(desk.shell(&format!("{score} && ls cache/*/*/least.h.gch && ! grep -rlx spoilt cache")).code, 0);
}

#[test]
fn where_the_kernel_cannot_confine_cpp_is_refused() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let desk = Desk::new();
    desk.write("robot.cpp", "void program_pulibot() {}\n");
    for call in [libc::SYS_landlock_create_ruleset, libc::SYS_landlock_restrict_self, libc::SYS_seccomp] {
        let (missing, processor) = (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH.try_into());
        let filter = SeccompFilter::new([(call, Vec::new())].into(), SeccompAction::Allow, missing, processor.unwrap());
        let filter: BpfProgram = filter.unwrap().try_into().unwrap();
        let mut command = desk.command("pulisynth score robot.cpp; echo $?; pulisynth score robot.cpp --unconfined");
        // SAFETY: applying a filter neither allocates nor locks.
        unsafe { command.pre_exec(move || seccompiler::apply_filter(&filter).map_err(std::io::Error::other)) };
        let output = command.output().unwrap();
        assert!(output.status.success() && output.stdout.starts_with(b"2\n"), "{output:?}");
        assert_has(&String::from_utf8_lossy(&output.stderr), "`--unconfined` runs it");
    }
}
