mod checks;
mod edges;
mod meaning;
mod portable;
mod readable;
mod support;
mod tuned;
