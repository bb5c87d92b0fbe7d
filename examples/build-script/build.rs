fn main() {
    lockstep_codegen::build_script("codegen.yaml").unwrap();
}
