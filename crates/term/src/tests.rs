mod languages;
mod normal_forms;
mod samples;
mod written;
