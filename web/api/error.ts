/** An error from the OpenCL runtime. A JavaScript value of the wrong type or range gives a TypeError or a RangeError. */
export class OpenCLError extends Error {
  override name = 'OpenCLError';
  /** The name of the error code, such as `'CL_INVALID_WORK_GROUP_SIZE'`. */
  readonly code: string;
  /** After a failed build, the compiler's diagnostics. The message includes them. */
  readonly log: string | undefined;

  constructor(code: string, message: string, log?: string) {
    super(log ? `${message} (${code})\n${log}` : `${message} (${code})`);
    this.code = code;
    this.log = log;
  }
}
