FFLAGS = -O3 -fopenmp --offload-arch=sm_90 -DPOWER=3

app: main.o libparts.a
	$(FC) $(FFLAGS) $^ -o $@
libparts.a: kernels.o add_one.o
	$(AR) rcs $@ $^
main.o: main.f90 kernels.o
	$(FC) $(FFLAGS) -c $<
kernels.o: kernels.F90
	$(FC) $(FFLAGS) -c $<
