! Mistakes with pointers and lifetimes, whose cures need a programmer.
program pointers
  implicit none
  integer, parameter :: n = 1000
  real :: rows(20, 20) = 1
  call deallocated_too_soon
  call pointer_component
  call device_address_on_host
  call with_stride(rows(3, :))
contains
  subroutine deallocated_too_soon
    real, allocatable, save :: gone(:)
    allocate(gone(n))
    ! freed-while-mapped gone
    ! never-unmapped gone
    !$omp target enter data map(alloc: gone)
    deallocate(gone)
  end subroutine

  subroutine pointer_component
    type list
      real, pointer :: items(:)
    end type
    type(list) :: shallow(2)
    real :: first
    allocate(shallow(1)%items(n), source=1.0)
    ! unmapped-access shallow(i)%items
    !$omp target map(to: shallow) map(from: first)
    first = shallow(1)%items(1)
    !$omp end target
    print *, first
  end subroutine

  subroutine device_address_on_host
    use iso_c_binding
    use omp_lib
    type(c_ptr) :: memory
    real, pointer :: far(:)
    memory = omp_target_alloc(4_c_size_t * n, 0)
    call c_f_pointer(memory, far, [n])
    ! wrong-address-space memory
    far(1) = 1
    call omp_target_free(memory, 0)
  end subroutine

  subroutine with_stride(row)
    real, intent(in) :: row(:)
    real :: last
    ! out-of-range row
    !$omp target map(to: row) map(from: last)
    last = row(3)
    !$omp end target
    if (last == -1) print *, 'unlikely'
  end subroutine
end program
