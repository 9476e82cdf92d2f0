# Installs what is missing from the table `packages`: for each program or file, the Debian packages that provide it.
missing=()
for program in "${!packages[@]}"; do
    command -v "$program" >/dev/null || [[ -e $program ]] || missing+=(${packages[$program]})
done
if ((${#missing[@]})); then
    if ! command -v apt-get >/dev/null; then
        echo "The tests need these; install them and run this again: ${missing[*]}" >&2
        exit 1
    fi
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq "${missing[@]}"
fi
