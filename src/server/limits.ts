export const MEGABYTE = 1024 * 1024;

export const LARGEST_UPLOAD = 50 * MEGABYTE;
export const LARGEST_JSON = 32 * MEGABYTE;
export const MOST_UPLOADS_AT_ONCE = 16;
export const MOST_DOCUMENTS = 200;
export const LONGEST_NAME = 255;
/** Debates that this process is starting or playing. Those that wait for a worker do not count. */
export const MOST_RUNS_AT_ONCE = 200;
export const MOST_LISTED = 1000;
