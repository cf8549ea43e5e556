fn main() -> std::process::ExitCode {
    topdown_survival::run_command_line()
}
