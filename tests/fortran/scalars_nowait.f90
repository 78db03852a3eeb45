! Needs LLVM 22: scalars of nowait kernels.
program scalars_nowait
  implicit none
  integer :: found, step, last, spare, i, values(100)
  found = 0
  last = 0
  step = 2
  ! lost-write found: map(tofrom: found)
  !$omp target nowait
  spare = step + 1
  found = spare
  !$omp end target
  ! lost-write last: map(tofrom: last)
  !$omp target teams distribute parallel do map(from: values) nowait
  do i = 1, 100
    values(i) = i * step
    if (i == 100) last = i
  end do
  !$omp taskwait
  spare = 1
  print *, found, last, step, spare, sum(values)
end program
