/* Poses as a driver that the program is using, and that is too old for axeb's CUDA runtime. */
enum { NOT_SUPPORTED = 801 };

int cuCtxGetCurrent(void **context) {
    *context = context;
    return 0;
}

int cuCtxSetCurrent(void) {
    return NOT_SUPPORTED;
}

int cuDeviceGetCount(void) {
    return NOT_SUPPORTED;
}

int cuDeviceGet(void) {
    return NOT_SUPPORTED;
}

int cuDevicePrimaryCtxGetState(void) {
    return NOT_SUPPORTED;
}
